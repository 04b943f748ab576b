# For "run parts", here and in ../frozen-bugs.

PARTS_BUDGET=(-Dembeddedbroker.search.runs=500 -Dembeddedbroker.search.seconds=600)

parts_sources() { # folder
  local search=../../search/src/main/java/dev/embeddedbroker/search/internal
  mkdir -p "$1"
  cp "$search/verdict/Course.java" "$search/strategy/GuidedStrategy.java" "$1"
  patch --quiet --directory "$1" <../public-bugs/src/parts/parts.patch
  # JSpecify is not on a user's class path.
  sed -i '/jspecify/d; s/@Nullable //' "$1"/*.java
}

# How many of each part's runs failed.
parts_of() { # log
  awk '$1 == "Part" { runs[$2]++; failed[$2] += $3 }
    END { for (part in runs) print part, failed[part] "/" runs[part] }' "$1" | sort | paste -sd ,
}
