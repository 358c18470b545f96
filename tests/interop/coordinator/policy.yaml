version: 1
rules:
  - name: bi-has-no-deletion-vectors
    locations: ["*/bi_*"]
    deny_features: [deletionVectors]
