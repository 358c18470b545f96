version: 1
engines:
  # A coordinated table has vacuumProtocolCheck, so its readers need that much.
  - id: dashboard@1
    source: made up for this test
    read: {features: [vacuumProtocolCheck], other_features: blocked}
rules:
  - name: bi-stays-readable
    locations: ["*/bi_*"]
    readers: ["dashboard@1"]
