server.address: 127.0.0.1
id-starter:
  web:
    enabled: true
    tags: user, serial, dashed, tiny, counted, down, stopped, broken, replaced, quoted, 订单, invoice, pickup, audited, quote, message
  tags:
    user: {store: custom}
    serial: {store: custom, prefix: "NO", date-pattern: yyyyMMdd, digits: 10}
    dashed: {store: custom, date-pattern: yyyy-MM-dd, digits: 4}
    tiny: {store: custom, digits: 1}
    counted: {store: custom}
    hidden: {store: custom}
    metered: {store: custom, step: 10, headroom: 0, digits: 2}
    down: {store: custom}
    stopped: {store: custom}
    broken: {store: custom}
    replaced: {store: custom, date-pattern: yyyy-MM-dd, digits: 4}
    quoted: {store: custom}
    invoice: {strategy: series, scope: [tenant, branch], format: "{yy}/{branch}/{number:4}"}
    pickup: {strategy: series, scope: [shop], digits: 2}
    audited: {strategy: series, gapless: true}
    quote: {strategy: series, scope: [tenant], scope-formats: true, format: "Q{number}"}
    message: {strategy: snowflake}
    "[订单]": {store: custom, prefix: "单"}
management:
  endpoints.web.exposure.include: health, ids, prometheus
  endpoint.health.show-details: always
spring.security.user: {name: caller, password: secret}
