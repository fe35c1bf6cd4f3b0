version: 2
project_name: place

before:
  hooks:
    - make extras

builds:
  - main: ./cmd/place
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    files:
      - "*.md"
      - docs
      - deploy
      - { src: internal/dispatch/api/dispatch.proto, strip_parent: true }
      - { src: bin/extras/completions, dst: completions }
      - { src: bin/extras/THIRD_PARTY.txt, strip_parent: true }

nfpms:
  - formats: [deb]
    maintainer: The place maintainers
    section: admin
    description: |-
      placement optimizer for clusters
      Finds a cheap placement, a migration that reaches it and a job schedule,
      and proves how near to optimal they are.
    contents:
      - { src: "./*.md", dst: /usr/share/doc/place/ }
      - { src: docs, dst: /usr/share/doc/place/docs }
      - { src: internal/dispatch/api/dispatch.proto, dst: /usr/share/doc/place/dispatch.proto }
      - { src: deploy, dst: /usr/share/doc/place/deploy }
      - { src: bin/extras/THIRD_PARTY.txt, dst: /usr/share/doc/place/THIRD_PARTY.txt }
      - { src: bin/extras/completions/place.bash, dst: /usr/share/bash-completion/completions/place }
      - { src: bin/extras/completions/place.zsh, dst: /usr/share/zsh/vendor-completions/_place }
      - { src: bin/extras/completions/place.fish, dst: /usr/share/fish/vendor_completions.d/place.fish }

changelog:
  disable: true
release:
  disable: true
