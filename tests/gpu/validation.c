/* Harmless misuses that the validation layers must report. Their silence elsewhere means nothing without this. */
#include "gpu/gpu.h"
#include "support/fixture.h"

extern const GpuShader shader_scribble;

static GpuBuffer *make_buffer(void) {
    if (!test_device_desc().validate)
        skip();
    if (tuss_device_get_info(stage.device)->tier != 0)
        skip_because("these misuses are written for tier 0");
    GpuBuffer *buffer = NULL;
    assert_ok(gpu_buffer_reserve(stage.device, &buffer, GPU_ACCOUNT_LISTS, GPU_ALIGNMENT, 0, 0));
    return buffer;
}

static void a_misaligned_clear_is_reported(void) {
    GpuBuffer *buffer = make_buffer();
    gpu_buffer_clear(stage.device, buffer, (GpuRange){1, 4});
    assert_ok(tuss_device_wait(stage.device));
    gpu_buffer_destroy(stage.device, &buffer);
    assert_complaint("VUID-vkCmdFillBuffer-dstOffset");
}

/* The layers pass over two shaders that write the same buffer, so a copy does the reading. */
static void scribble_and_copy(GpuAccess declared) {
    GpuBuffer *source = make_buffer();
    GpuBuffer *target = make_buffer();
    gpu_dispatch(stage.device, &(GpuDispatch){&shader_scribble, {.bindings = {{declared, source}}}, {1}});
    gpu_buffer_copy(stage.device, source, (GpuRange){0, 4}, target, 0);
    assert_ok(tuss_device_wait(stage.device));
    gpu_buffer_destroy(stage.device, &source);
    gpu_buffer_destroy(stage.device, &target);
}

static void a_missing_barrier_after_a_shader_is_reported(void) {
    scribble_and_copy(GPU_WRITE);
    assert_int_equal(watch.complaints, 0);
    scribble_and_copy(GPU_READ);
    assert_complaint("SYNC-HAZARD-READ-AFTER-WRITE");
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        ONCE(a_misaligned_clear_is_reported),
        ONCE(a_missing_barrier_after_a_shader_is_reported),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
