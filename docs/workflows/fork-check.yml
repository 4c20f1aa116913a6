# Judges the pull request with a read-only token. fork-comment.yml finds this workflow by its name.
name: Change Impact
on: pull_request
permissions: {contents: read}
jobs:
  impact:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - id: impact
        uses: OWNER/markharness-hooks@REF
        with: {comment: false, review-comments: false}
      - if: ${{ !cancelled() && steps.impact.outputs.report }}
        uses: actions/upload-artifact@v7
        with:
          name: change-impact
          path: ${{ steps.impact.outputs.report }}
          overwrite: true
