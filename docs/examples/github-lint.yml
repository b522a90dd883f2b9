# Annotates a pull request, and uploads the findings to code scanning.
name: smem-tidy
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/smem-tidy@v0.1.0
        with:
          sarif: smem-tidy.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: smem-tidy.sarif
