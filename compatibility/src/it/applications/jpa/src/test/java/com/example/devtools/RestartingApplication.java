package com.example.devtools;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.devtools.restart.Restarter;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** Saves a ticket, has DevTools restart it, and saves another. */
@SpringBootApplication
public class RestartingApplication {

    @Entity(name = "Ticket")
    static class Ticket {
        @Id
        @GeneratedSequence("key")
        Long id;

        @GeneratedSequence("order")
        String orderNo;
    }

    public static void main(String[] args) {
        ConfigurableApplicationContext context = SpringApplication.run(RestartingApplication.class, args);
        Ticket ticket = new Ticket();
        context.getBean(TransactionTemplate.class)
                .executeWithoutResult(
                        status -> context.getBean(EntityManager.class).persist(ticket));
        System.out.println("saved " + ticket.id + " " + ticket.orderNo + " " + Ticket.class.getClassLoader());

        // A system property outlives the class loader.
        if (System.setProperty("restarted", "true") == null) {
            Restarter.getInstance().restart();
        } else {
            System.exit(0);
        }
    }
}
