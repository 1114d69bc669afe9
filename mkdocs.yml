site_name: Shiori (an invented example)
docs_dir: content/pages
copyright: Every record in this wiki is invented.

theme:
  name: material
  custom_dir: overrides
  language: en
  font: false
  features:
    - navigation.tabs
    - navigation.top
    - content.code.copy
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Light mode}

plugins:
  - whywiki:
      vault: content/vault
      timezone: Asia/Tokyo
