id-starter:
  tags:
    key:
      start: 1000
    order:
      prefix: "NO"
    edge:
      start: 2147483647
    invoice:
      strategy: series
      gapless: true
      scope: [tenant, branch]
      format: "{yyyy}/{branch}/{number}"
    voucher:
      strategy: series
      gapless: true
      scope: [tenant]
spring:
  flyway.enabled: false
  liquibase.enabled: false
