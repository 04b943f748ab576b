package com.example;

import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafkaStreams;

/** Counts the invoices of each order with Kafka Streams. */
@TestConfiguration
@EnableKafkaStreams
class Counter {
  @Bean
  KStream<String, String> counts(StreamsBuilder streams) {
    KStream<String, String> counts =
        streams.stream("invoices", Consumed.with(Serdes.String(), Serdes.String()))
            .groupByKey()
            .count()
            .toStream()
            .mapValues(count -> count.toString());
    counts.to("counts", Produced.with(Serdes.String(), Serdes.String()));
    return counts;
  }
}
