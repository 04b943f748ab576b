package com.example;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.NativeQuery;

interface Outbox extends JpaRepository<OutboxRow, Long> {
  /** Leaves out the rows that another instance is sending. */
  @NativeQuery("select * from outbox order by id limit 100 for update skip locked")
  List<OutboxRow> lockNext();
}
