site_name: $name
docs_dir: content/pages

theme:
  name: material
  custom_dir: overrides
  language: $language
  font: false
  features:
    - navigation.tabs
    - navigation.top
    - content.code.copy
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: $dark_mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: $light_mode}

plugins:
  - whywiki:
      vault: $vault
      timezone: $timezone
      # Your own rules for record_kind. The first that matches wins.
      # rules:
      #   - {name: nightly jobs, first_prompt: "[cron", kind: agent_work}
      # Your own words or regular expressions to mask.
      # mask: ['ACME-\d+']
      # What builds publish. `whywiki publish-report` shows the result.
      $publish
      ${indent}include: {project: [my-project]}
      ${indent}exclude: {tag: personal}
