version: "2"
run:
  tests: true
  build-tags: [e2e]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # Error texts are whole sentences for users, and may start with a name such as Ollama.
      checks: [all, -ST1005]
    depguard:
      # Imports point one way: cmd → ui → internal/app → nodes and services → engine → dsl.
      rules:
        dsl:
          files: ["**/dsl/**", "!$test"]
          list-mode: lax
          allow: [ax/dsl, ax/engine/failure, ax/internal/lazy, ax/internal/suggest]
          deny: [{pkg: ax/, desc: dsl is the lowest layer}]
        engine:
          files: ["**/engine/**", "!$test"]
          list-mode: lax
          allow: [ax/dsl, ax/engine, ax/internal/suggest]
          deny: [{pkg: ax/, desc: "the engine knows no model, tool, database or UI"}]
        services:
          files: ["**/tools/**", "**/condenser/**", "**/internal/**", "!**/internal/app/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: ax/internal/app, desc: app puts the parts together}
            - {pkg: ax/ui, desc: only commands import a UI}
        app:
          files: ["**/internal/app/**", "!$test"]
          list-mode: lax
          deny: [{pkg: ax/ui, desc: only commands import a UI}]
formatters:
  enable: [gofmt]
