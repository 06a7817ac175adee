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
spring:
  threads.virtual.enabled: true
  flyway.enabled: false
