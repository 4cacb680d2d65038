title: twistlib
author: The twistlib authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, data, dist, tests, twistlib, "**.ipynb_checkpoints"]

# Give the repository's address here, and the pages get buttons for Binder and for the repository.
repository:
  url: ""
  branch: main

execute:
  execute_notebooks: force
  timeout: -1 # a changed parameter is computed, however long that takes
  stderr_output: warn # so a warning in a notebook fails the build

bibtex_bibfiles: [book/references.bib]

parse:
  myst_enable_extensions: [colon_fence, deflist] # no maths: MathJax needs a CDN

sphinx:
  local_extensions: { publishing: book/_ext }
  recursive_update: true # or the theme options below would replace the repository's
  config:
    extensions: # Jupyter Book's own list has sphinx_thebe, which throws an error on every page
      - jupyter_book
      - myst_nb
      - publishing
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx.ext.viewcode
      - sphinx_book_theme
      - sphinx_codeautolink
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinxcontrib.bibtex
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    myst_heading_anchors: 3
    nb_execution_show_tb: true
    nb_ipywidgets_js: {} # no page shows a widget, so none needs their scripts from a CDN
    nb_render_markdown_format: myst # so that links in computed prose lead to pages
    nb_merge_streams: true
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    default_role: literal # docstrings mark code with single backticks
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    codeautolink_concat_default: true # a chapter's cells share their imports
    codeautolink_warn_on_default_parse_fail: false
    html_context: { default_mode: auto } # unset, it is an error in the console
    html_favicon: book/_static/favicon.svg
    html_theme_options:
      home_page_in_toc: true
      use_download_button: true
      use_fullscreen_button: false
      logo: { text: twistlib }
