/** Names no warehouse module: they are found as services. */
module example.app {
    requires dev.tidemark.core;
}
