spring:
  datasource:
    url: ${MYSQL_URL:jdbc:mysql://localhost:3306/sample?createDatabaseIfNotExist=true}
    username: ${MYSQL_USER:root}
    password: ${MYSQL_PASSWORD:}
    # Without it, a statement waits for a frozen server for ever.
    hikari.data-source-properties.socketTimeout: 5000
