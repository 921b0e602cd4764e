# Create the app from this file at https://api.slack.com/apps. docs/slack.md explains each scope.
_metadata:
  major_version: 1
  minor_version: 1
display_information:
  name: Munshi
  description: Answers questions about your loan book, credit decisions, Indian statutes and judgments.
  background_color: "#1f3a5f"
features:
  agent_view:
    agent_description: Ask about your loan book, score an application, or look up Indian statutes and judgments. Every figure is computed and every quotation is from a loaded text.
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Munshi
    always_online: true
  slash_commands:
    - command: /munshi
      description: Ask about loans, credit, statutes or cases. Only you see the answer.
      usage_hint: default rate by grade | help | schedules | matters
      should_escape: true
    - command: /predict
      description: Score a loan application. With nothing after it, opens the form.
      usage_hint: amount=15000 income=80k grade=B
      should_escape: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - assistant:write
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:write
      - mpim:history
      - mpim:read
      - usergroups:read
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
