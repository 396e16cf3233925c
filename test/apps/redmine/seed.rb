Redmine::DefaultData::Loader.load('en')
Setting.login_required = '1'
Setting.notified_events = []

project = Project.create!(
  name: 'Support', identifier: 'support', trackers: Tracker.all, enabled_module_names: %w[issue_tracking wiki]
)
%w[alice bob].each do |login|
  user = User.new(firstname: login.capitalize, lastname: 'Test', mail: "#{login}@example.com")
  user.login = login
  user.password = ENV.fetch('PASSWORD')
  user.save!
  Member.create!(project: project, user: user, roles: [Role.givable.first])
end

page = WikiPage.new(wiki: project.reload.wiki, title: 'Runbook')
page.save_with_content(WikiContent.new(text: 'Restart it.', author: User.find_by_login('bob')))
