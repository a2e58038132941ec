tussock_test(gpu-sky SOURCES sky.c meter.c trials.c LIBRARIES test-support tussock-io LABELS gpu)
tussock_test(gpu-probes SOURCES probes.c meter.c trials.c LIBRARIES test-support LABELS gpu)
tussock_test(gpu-probe-rays SOURCES probe_rays.c meter.c LIBRARIES test-oracle LABELS oracle)
tussock_test_one_rasteriser(sky probes probe-rays)

tussock_test(gpu-meadow-light SOURCES meadow.c meter.c trials.c LIBRARIES test-demos LABELS vegetation thorough)

tussock_test_target(tier-2-least SUBJECTS sky THOROUGH probes probe-rays)
tussock_test_target(tier-3 SUBJECTS sky probes probe-rays)

tussock_test(tool-light SOURCES tool.c LIBRARIES test-tool-support LABELS tool gpu)
