format: jb-book
root: book/introduction
parts:
  - caption: At a glance
    chapters:
      - file: notebooks/scorecard
      - file: book/map
      - file: book/glossary
  - caption: "Twisters: sounds"
    chapters:
      - file: notebooks/phonology
      - file: notebooks/metrics
      - file: notebooks/twist_score
  - caption: "Twisters: constrain"
    chapters:
      - file: notebooks/pacd
      - file: notebooks/pacd_results
      - file: notebooks/generator
      - file: notebooks/rewrite
      - file: notebooks/screening
      - file: notebooks/playground
  - caption: "Twisters: train"
    chapters:
      - file: notebooks/twisterlister
      - file: notebooks/lister_build
      - file: notebooks/training
      - file: notebooks/unconstrained_results
      - file: notebooks/case_studies
      - file: notebooks/rating_kit
      - file: notebooks/train_or_constrain
  - caption: "Complexity: test it"
    chapters:
      - file: notebooks/uctg_published
      - file: notebooks/uctg_features
      - file: notebooks/uctg_tests
      - file: notebooks/uctg_null_control
      - file: notebooks/uctg_own_file
  - caption: "Complexity: keep it"
    chapters:
      - file: notebooks/uctg_generation
      - file: notebooks/twisters_uctg
      - file: notebooks/uniform_decoding
  - caption: User guide
    chapters:
      - file: book/guide/install
      - file: book/guide/command
      - file: book/guide/generate
      - file: book/guide/screen
      - file: book/guide/score
      - file: book/guide/features
      - file: book/guide/uctg
      - file: book/guide/extend
      - file: book/guide/lister
      - file: book/guide/training
      - file: book/guide/evaluation
      - file: book/guide/notebooks
      - file: book/guide/batch
      - file: book/guide/results
      - file: book/guide/publishing
      - file: book/guide/developing
  - caption: Reference
    chapters:
      - file: book/api
      - file: notebooks/speed
      - file: book/data
      - file: book/provenance
      - file: book/bibliography
