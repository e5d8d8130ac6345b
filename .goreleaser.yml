version: 2
project_name: tfsift

before:
  hooks:
    - go run ./internal/tools/manual .release

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/tfsift/tfsift/internal/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs
      - {src: .release/man/*, dst: man, strip_parent: true}
      - {src: .release/completions/*, dst: completions, strip_parent: true}

checksum:
  name_template: checksums.txt

nfpms:
  - formats: [deb, rpm]
    maintainer: The tfsift project
    description: Review a Terraform or OpenTofu plan by who caused each diff
    section: admin
    contents:
      - {src: README.md, dst: /usr/share/doc/tfsift/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/tfsift/CHANGELOG.md}
      - {src: CONTRIBUTING.md, dst: /usr/share/doc/tfsift/CONTRIBUTING.md}
      - {src: docs/*, dst: /usr/share/doc/tfsift/docs/}
      - {src: .release/man/*, dst: /usr/share/man/man1/}
      - {src: .release/completions/tfsift.bash, dst: /usr/share/bash-completion/completions/tfsift}
      - {src: .release/completions/tfsift.fish, dst: /usr/share/fish/vendor_completions.d/tfsift.fish}
      - {src: .release/completions/_tfsift, dst: /usr/share/zsh/vendor-completions/_tfsift, packager: deb}
      - {src: .release/completions/_tfsift, dst: /usr/share/zsh/site-functions/_tfsift, packager: rpm}
