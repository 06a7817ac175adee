id-starter:
  tags:
    key:
      start: 1000
    order:
      prefix: "NO"
    edge:
      start: 2147483647
    dashed:
      date-pattern: yyyy-MM-dd
      digits: 4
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
  threads.virtual.enabled: true
  flyway.enabled: false
