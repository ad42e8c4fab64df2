/** The program's module as its tests see it. */
open module example.app {
    requires dev.tidemark.testkit;
    requires org.assertj.core;
    requires org.junit.jupiter.api;
}
