package com.example;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

interface Orders extends JpaRepository<Order, Long> {
  boolean existsByReference(String reference);

  List<Order> findByBookedFalse();

  /** Returns 0 if another instance was first. */
  @Modifying
  @Query("update PlacedOrder set booked = true where id = :id and booked = false")
  int markBooked(long id);
}
