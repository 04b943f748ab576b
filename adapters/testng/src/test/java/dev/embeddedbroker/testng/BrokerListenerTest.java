package dev.embeddedbroker.testng;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.TestBroker;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.testng.ITestResult;
import org.testng.SkipException;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

class BrokerListenerTest {
  @Test
  void eachTestHasAFreshBrokerAsDeclared() {
    TestListenerAdapter results = run(Secured.class);
    assertThat(results.getFailedTests()).extracting(ITestResult::getThrowable).isEmpty();
    assertThat(results.getPassedTests()).hasSize(2);
  }

  @Test
  void faultThatNeverHitFailsATestUnlessItIsSkipped() {
    TestListenerAdapter results = run(Missing.class);
    assertThat(results.getFailedTests())
        .allSatisfy(each -> assertThat(each.getThrowable()).hasMessageContaining("never hit"))
        .extracting(ITestResult::getName)
        .containsExactlyInAnyOrder("misses", "missesAndThrowsAsExpected");
    assertThat(results.getSkippedTests()).extracting(ITestResult::getName).containsExactly("skips");
  }

  private static TestListenerAdapter run(Class<?> tests) {
    TestNG testNg = new TestNG(false);
    TestListenerAdapter results = new TestListenerAdapter();
    testNg.setVerbose(0);
    testNg.setTestClasses(new Class<?>[] {tests});
    testNg.addListener(results);
    testNg.run();
    return results;
  }

  @EmbeddedBroker(topics = "orders", partitions = 3, users = "ann=secret")
  public static class Secured {
    TestBroker kafka;

    @org.testng.annotations.Test(invocationCount = 2)
    public void sends() throws Exception {
      kafka.producer(String.class, String.class).send(new ProducerRecord<>("orders", "tea")).get();
      assertThat(kafka.broker().topic("orders").records()).hasSize(1);
      assertThat(kafka.broker().topic("orders").partitionCount()).isEqualTo(3);
      assertThat(kafka.broker().clientConfig("ann")).containsEntry("sasl.mechanism", "PLAIN");
    }
  }

  @EmbeddedBroker
  public static class Missing {
    Broker broker;

    @org.testng.annotations.Test
    public void misses() {
      broker.faults().loseNextAcknowledgement();
    }

    @org.testng.annotations.Test(expectedExceptions = IllegalStateException.class)
    public void missesAndThrowsAsExpected() {
      misses();
      throw new IllegalStateException("expected");
    }

    @org.testng.annotations.Test
    public void skips() {
      misses();
      throw new SkipException("no database");
    }
  }
}
