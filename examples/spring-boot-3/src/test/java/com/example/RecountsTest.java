package com.example;

/** Comes back to the cached context of {@link CountsTest} after other classes have run. */
class RecountsTest extends CountsTest {}
