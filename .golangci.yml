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
      # Imports run one way, down the layers of ARCHITECTURE.md.
      rules:
        leaves:
          files: ["**/internal/{budget,fixed,kernel,params,random,suggest,table}/*.go", "!$test"]
          list-mode: lax
          allow: [place/internal/fixed]
          deny: [{ pkg: place/, desc: a leaf knows nothing of fleets }]
        model:
          files: ["**/model/*.go", "!$test"]
          list-mode: lax
          allow: [place/internal/fixed, place/internal/suggest, place/internal/table]
          deny: [{ pkg: place/, desc: model imports only leaves }]
        checker:
          files: ["**/{explain,policy,rollout,score}/*.go", "**/internal/{firstfit,report,tomlfile}/*.go", "!$test"]
          list-mode: lax
          allow: [place/explain, place/model, place/score, place/internal/firstfit, place/internal/suggest, place/internal/tomlfile]
          deny: [{ pkg: place/, desc: the checker and what builds on it share nothing with the search }]
        ledger:
          files: ["**/migrate/**", "**/internal/{lanes,objective}/*.go", "!$test"]
          deny:
            - { pkg: place/solver, desc: the solver builds on the ledger }
            - { pkg: place/score, desc: the search has its own implementation of each rule }
            - { pkg: place/policy, desc: the search knows only the primitives }
        solver:
          files: ["**/solver/**", "!$test"]
          deny:
            - { pkg: place/policy, desc: the search knows only the primitives }
            - { pkg: place/explain, desc: it builds on finished plans }
            - { pkg: place/internal/report, desc: it builds on finished plans }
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
