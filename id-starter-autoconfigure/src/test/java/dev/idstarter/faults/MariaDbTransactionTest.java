package dev.idstarter.faults;

class MariaDbTransactionTest extends TransactionContract {

    MariaDbTransactionTest() {
        super(Site.Store.MARIADB);
    }
}
