/* The real files under $TUSSOCK_TEST_DATA. */
#ifndef TESTS_SUPPORT_DATA_H
#define TESTS_SUPPORT_DATA_H

/* The path holds until the next call. Without that folder the test is skipped, or fails if $CI is set. */
const char *data_path(const char *name);

#endif
