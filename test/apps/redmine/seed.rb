Redmine::DefaultData::Loader.load('en')
Setting.login_required = '1'
Setting.autologin = '7'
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

# A queue of 25 tickets, each with a screenshot in its description and a document.
queue = Project.create!(name: 'Queue', identifier: 'queue', trackers: Tracker.all, enabled_module_names: %w[issue_tracking])
bob = User.find_by_login('bob')
[User.find_by_login('alice'), bob].each { |user| Member.create!(project: queue, user: user, roles: [Role.givable.first]) }
Setting.text_formatting = 'textile'
screenshot = Base64.decode64('iVBORw0KGgoAAAANSUhEUgAAAAMAAAACCAIAAAASFvFNAAAAEElEQVR4nGP4z8AAQQxwFgBB0gX7h/C5SAAAAABJRU5ErkJggg==')
(1..25).each do |n|
  words = n == 17 ? 'The flux capacitor hums.' : "Nothing works in room #{n}."
  issue = Issue.create!(
    project: queue, tracker: Tracker.first, author: bob, subject: "Fault #{n}", description: "#{words}\n\n!shot-#{n}.png!"
  )
  { "shot-#{n}.png" => screenshot, "report #{n}.docx" => "Report #{n}" }.each do |name, bytes|
    Attachment.create!(container: issue, author: bob, file: bytes, filename: name)
  end
end
