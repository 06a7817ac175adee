package com.example.r2dbc

import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test
import org.springframework.boot.SpringApplication

class StartUpTest {

    private fun start(vararg arguments: String) = SpringApplication(Application::class.java).run(*arguments).close()

    /** EntitiesTest follows the advice. */
    @Test
    fun withoutADataSourceTheAdviceNamesIdDataSourceSinceBootIgnoresItsUrl() {
        assertThatThrownBy { start("--spring.datasource.url=jdbc:h2:mem:ignored") }
            .rootCause()
            .hasMessageContainingAll("There is no DataSource", "R2DBC", "@Bean(defaultCandidate = false)", "@IdDataSource")
    }

    @Test
    fun aGaplessTagIsRefused() {
        assertThatThrownBy { start("--id-starter.tags.invoice.gapless=true") }
            .hasMessageContainingAll("Invoice.invoiceNo", "gapless tag 'invoice'", "Spring Data R2DBC")
    }
}
