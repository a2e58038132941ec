/* As much of Dear ImGui as the panels need, for C. Places and sizes are in the framebuffer's pixels, but widths that
 * are given in `ems` follow the font. */
#ifndef VIEWER_UI_H
#define VIEWER_UI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { UI_BUTTONS = 3, UI_KEYS = 512, UI_IMAGE_SIDE = 256 };

typedef struct Ui Ui;

typedef struct UiInput {
    uint32_t width, height;
    float scale; /* 1 at 96 dots an inch */
    float seconds;
    float mouse[2], wheel;
    bool buttons[UI_BUTTONS];
    const bool *keys; /* by GLFW's numbers */
} UiInput;

typedef struct UiVertex {
    float x, y, u, v;
    uint32_t color; /* red is the first byte */
} UiVertex;

typedef struct UiDraw {
    uint32_t first, count; /* vertices, three a triangle */
    uint32_t x, y, width, height;
} UiDraw;

/* What a frame's panels come to. */
typedef struct UiPicture {
    const UiVertex *vertices;
    const UiDraw *draws;
    size_t vertex_count, draw_count;
    const uint8_t *atlas; /* 4 bytes a texel, to be read without a filter */
    uint32_t atlas_width, atlas_height;
    uint64_t atlas_version; /* from 1 */
} UiPicture;

Ui *ui_create(void);
void ui_destroy(Ui *ui);
void ui_add_character(unsigned character);

/* The one image, of UI_IMAGE_SIDE. It is set between frames. */
void ui_set_image(Ui *ui, const uint8_t *pixels);

void ui_begin_frame(Ui *ui, const UiInput *input);
UiPicture ui_end_frame(Ui *ui);
bool ui_wants_mouse(void);
bool ui_wants_keys(void);

/* `anchor` is a place in the window, from 0 to 1 along each axis. A panel with no width fits its content, and lets the
 * mouse through. */
typedef struct UiPanel {
    const char *name;
    float anchor[2];
    float ems;
    bool is_on_top;
} UiPanel;

void ui_begin_panel(UiPanel panel);
void ui_end_panel(void);

/* These return whether they are open, changed or pressed. */
bool ui_section(const char *label, bool starts_open);
bool ui_begin_fold(const char *label, bool starts_open); /* if it is open, end it */
void ui_end_fold(void);
bool ui_button(const char *label);
bool ui_checkbox(const char *label, bool *value);
bool ui_choice(const char *label, unsigned *value, const char *const *names, unsigned count);

typedef struct UiRange {
    float least, most;
    const char *format;
    bool is_logarithmic;
} UiRange;

bool ui_slider(const char *label, float *value, UiRange range);

typedef enum UiTone { UI_PLAIN, UI_DIM, UI_ACCENT, UI_ALARM } UiTone;

void ui_text(UiTone tone, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ui_hint(const char *text); /* for the last item */
void ui_same_line(void);
void ui_gap(void);
void ui_swatch(const uint8_t color[3]);
void ui_disable(bool is_disabled); /* until ui_enable */
void ui_enable(void);
void ui_progress(float share);
void ui_image(const Ui *ui);

/* Every `period`th column heads those after it, and is as wide as it needs. The others share the rest. */
bool ui_begin_table(const char *name, int columns, int period);
void ui_cell(void);
void ui_right_text(UiTone tone, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ui_end_table(void);

/* `values` has `layers` for each of `count` columns, which are stacked up to `top`. */
void ui_stacked_graph(const float *values, size_t count, size_t layers, const uint8_t (*colors)[3], float top);

/* Over the scene and under the panels. */
void ui_line(const float from[2], const float to[2], const uint8_t color[3]);

#ifdef __cplusplus
}
#endif

#endif
