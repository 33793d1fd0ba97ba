# scripts/docs builds this site. Its hooks and style sheets are in docs/site.
site_name: Clarion
site_description: OpenCL, loud and clear
site_dir: build/site
use_directory_urls: false
exclude_docs: |
  /site/*
  !/site/style.css
  !/site/logo.svg
not_in_nav: /source/
watch: [CHANGELOG.md, include, python/clarion]

nav:
  - Start:
      - Overview: index.md
      - install.md
      - Changelog: CHANGELOG.md
  - Tutorials:
      - find-a-bug.md
      - make-it-faster.md
      - write-an-application.md
      - kernels.md
  - Tools:
      - commands.md
      - Check:
          - check.md
          - ci.md
          - check-kernels.md
          - check-images.md
          - check-races.md
          - check-uninit.md
          - check-barriers.md
          - check-numeric.md
          - check-host.md
          - check-host-memory.md
          - check-order.md
          - check-reach.md
          - check-places.md
      - Profile and replay:
          - profile.md
          - profile-lines.md
          - capture.md
          - replay.md
      - Other commands:
          - build-run.md
          - blur-command.md
          - idw-command.md
  - Library:
      - C++:
          - runtime.md
          - cmake.md
          - textures.md
          - queues.md
          - host-memory.md
          - frames.md
          - devices.md
          - other-libraries.md
      - Python:
          - Overview: python.md
          - Buffers and kernels: python-kernels.md
          - Queues and frames: python-queues.md
          - python-pyopencl.md
          - python-dask.md
      - Operators:
          - map.md
          - reduce.md
          - scan.md
          - histogram.md
          - blur.md
          - idw.md
          - idw-algorithms.md
  - API:
      - cpp-api.md
      - python-api.md
  - Performance: performance.md
  - Platforms:
      - drivers.md
      - windows.md
  - Contributing:
      - CONTRIBUTING.md
      - building.md
      - architecture.md
      - formats.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # The default fonts come from another host.
  logo: site/logo.svg
  favicon: site/logo.svg
  features: [content.code.copy, navigation.footer, navigation.sections, navigation.tabs, search.highlight, toc.follow]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
extra_css: [site/style.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # The anchors that GitHub makes.

hooks: [docs/site/cpp_reference.py, docs/site/github_markdown.py]

plugins:
  - search:
      separator: '[\s\-,:!=\[\]()"`/]+|\.(?!\d)|&[lg]t;'
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            extensions: [docs/site/python_reference.py]
            allow_inspection: false
            docstring_options: {warn_missing_types: false}
            docstring_section_style: list
            filters: ["!^_", "^__call__$"]
            heading_level: 3
            line_length: 88
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_labels: false
            show_overloads: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
            show_symbol_type_heading: true
