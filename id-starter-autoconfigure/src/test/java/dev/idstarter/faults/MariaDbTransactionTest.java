package dev.idstarter.faults;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class MariaDbTransactionTest extends TransactionContract {

    MariaDbTransactionTest() {
        super(FaultSite.Store.MARIADB);
    }
}
