<?php
define('WP_INSTALLING', true);
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';

wp_install('Newsroom', 'alice', 'alice@example.invalid', false, '', getenv('PASSWORD'));
wp_insert_post(['post_title' => 'Harbour reopens', 'post_status' => 'publish', 'post_author' => 1]);
