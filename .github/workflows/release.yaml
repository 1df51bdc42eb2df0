name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  test:
    uses: ./.github/workflows/long.yaml
    permissions:
      contents: read
  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      REGISTRY: ${{ vars.REGISTRY }}
      TAG: ${{ github.ref_name }}
    steps:
      # The upgrade is tried from an earlier commit.
      - uses: actions/checkout@v4
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "25", cache: maven}
      - run: >-
          scripts/package --tag "$TAG" --registry "${REGISTRY:?Set the repository variable REGISTRY.}"
          --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$TAG"
      - run: scripts/test-release
      - run: .ci/publish
        env:
          GH_TOKEN: ${{ github.token }}
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
