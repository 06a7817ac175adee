id-starter:
  tags:
    key:
      start: 1000
    order:
      prefix: "NO"
    invoice:
      strategy: series
      gapless: true
      scope: [tenant, branch]
      format: "{yyyy}/{branch}/{number}"
