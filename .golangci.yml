version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - wastedassign
  settings:
    depguard:
      rules:
        optimizer:
          files: ["!**/cmd/place/**", "!**/tools/**", "!**/internal/dispatch/**", "!**/internal/planstore/**", "!**/internal/present/**", "!**/internal/router/**", "!**/internal/spare/**", "!**/internal/split/**"]
          deny:
            - { pkg: place/internal/input, desc: only the commands' own packages use it }
            - { pkg: place/internal/planstore, desc: only the commands' own packages use it }
            - { pkg: place/internal/present, desc: only the commands' own packages use it }
            - { pkg: place/internal/dispatch, desc: the optimizer stands without it }
            - { pkg: place/internal/router, desc: the optimizer stands without it }
            - { pkg: place/internal/spare, desc: the optimizer stands without it }
            - { pkg: place/internal/split, desc: the optimizer stands without it }
        dispatcher:
          files: ["**/internal/dispatch/*.go", "!$test"]
          list-mode: strict
          allow: [cmp, errors, fmt, iter, maps, math$, slices, strings, time, unicode/utf8, place/internal/random]
    errcheck:
      exclude-functions:
        - fmt.Fprintln # only for progress and errors, which have nowhere else to go
        - (*os.File).Close # only files that are read are closed by hand
    staticcheck:
      dot-import-whitelist: &avo
        - github.com/mmcloughlin/avo/build
        - github.com/mmcloughlin/avo/operand
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: *avo
    testifylint:
      disable:
        - require-error # table tests should go on after a failure
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - place
