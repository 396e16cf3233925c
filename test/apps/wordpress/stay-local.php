<?php
// Neither the server nor its pages may reach another host.
add_filter('pre_http_request', fn() => new WP_Error('local', 'Tests stay on loopback.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
add_filter('emoji_svg_url', '__return_false');
