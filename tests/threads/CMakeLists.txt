tussock_test(threads SOURCES threads.c LIBRARIES test-maps-support Threads::Threads LABELS threads)
