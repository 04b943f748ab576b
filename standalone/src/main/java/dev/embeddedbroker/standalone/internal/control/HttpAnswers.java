package dev.embeddedbroker.standalone.internal.control;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.UncheckedIOException;
import java.util.Map;

/** The status and headers of the control API's answers. */
final class HttpAnswers {
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";

  private HttpAnswers() {}

  static FullHttpResponse of(String type, byte[] bytes) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(bytes));
    response
        .headers()
        .set("Content-Type", type + "; charset=utf-8")
        .set("Content-Length", bytes.length)
        .set("Content-Security-Policy", POLICY)
        .set("X-Content-Type-Options", "nosniff")
        .set("Cache-Control", "no-store");
    return response;
  }

  static FullHttpResponse json(Object answer) {
    try {
      return of("application/json", Request.JSON.writeValueAsBytes(answer));
    } catch (JsonProcessingException e) {
      throw new HttpError(500, e.toString());
    }
  }

  static FullHttpResponse failure(Throwable failure) {
    int status = statusOf(failure);
    String error = status == 500 ? failure.toString() : String.valueOf(failure.getMessage());
    FullHttpResponse response =
        json(Map.of("error", error)).setStatus(HttpResponseStatus.valueOf(status));
    if (status == 401) {
      response
          .headers()
          .set("WWW-Authenticate", "Basic realm=\"Any name, and the token as the password\"");
    }
    return response;
  }

  private static int statusOf(Throwable failure) {
    if (failure instanceof HttpError error) {
      return error.status;
    }
    if (failure instanceof AssertionError) {
      return 422;
    }
    return failure instanceof IllegalArgumentException
        ? 400
        : failure instanceof IllegalStateException || failure instanceof UncheckedIOException
            ? 409
            : 500;
  }
}
