#include "viewer/ui.h"

#include <GLFW/glfw3.h>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <imgui.h>

struct Ui {
    float scale = 0;
    int image = 0; /* its rectangle in the atlas */
    uint64_t atlas_version = 0;
    uint8_t image_pixels[UI_IMAGE_SIDE][UI_IMAGE_SIDE * 4] = {};
    ImVector<UiVertex> vertices;
    ImVector<UiDraw> draws;
};

namespace {

const ImVec4 accent(0.55f, 0.78f, 0.42f, 1);

float em() {
    return ImGui::GetFontSize();
}

ImU32 opaque(const uint8_t color[3]) {
    return IM_COL32(color[0], color[1], color[2], 255);
}

ImVec4 color_of(UiTone tone) {
    const ImVec4 colors[] = {{0.92f, 0.93f, 0.92f, 1}, {0.6f, 0.63f, 0.63f, 1}, accent, {1, 0.5f, 0.42f, 1}};
    return colors[tone];
}

void set_style(float scale) {
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {10, 9};
    style.FramePadding = {6, 3};
    style.ItemSpacing = {7, 5};
    style.CellPadding = {5, 1};
    style.WindowRounding = 7;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = style.IndentSpacing = 9;
    style.AntiAliasedLinesUseTex = false;
    style.ScaleAllSizes(scale);
    ImVec4 *colors = style.Colors;
    colors[ImGuiCol_Text] = color_of(UI_PLAIN);
    colors[ImGuiCol_WindowBg] = {0.07f, 0.08f, 0.085f, 0.9f};
    colors[ImGuiCol_PopupBg] = {0.11f, 0.12f, 0.125f, 1};
    colors[ImGuiCol_ScrollbarBg] = {};
    colors[ImGuiCol_FrameBg] = colors[ImGuiCol_Button] = {1, 1, 1, 0.14f};
    colors[ImGuiCol_Header] = {accent.x, accent.y, accent.z, 0.17f};
    for (ImGuiCol each : {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered})
        colors[each] = {accent.x, accent.y, accent.z, 0.28f};
    for (ImGuiCol each : {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive})
        colors[each] = {accent.x, accent.y, accent.z, 0.36f};
    colors[ImGuiCol_CheckMark] = colors[ImGuiCol_PlotHistogram] = accent;
    colors[ImGuiCol_SliderGrab] = colors[ImGuiCol_SliderGrabActive] = {accent.x, accent.y, accent.z, 0.6f};
}

void put_image(Ui *ui) {
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    unsigned char *atlas;
    int width;
    fonts->GetTexDataAsRGBA32(&atlas, &width, nullptr);
    const ImFontAtlasCustomRect *place = fonts->GetCustomRectByIndex(ui->image);
    for (size_t row = 0; row < UI_IMAGE_SIDE; row++)
        std::memcpy(atlas + 4 * ((place->Y + row) * size_t(width) + place->X), ui->image_pixels[row],
                    sizeof *ui->image_pixels);
    ui->atlas_version++;
}

/* Glyphs lie on whole pixels, so that they need no filter. */
void set_scale(Ui *ui, float scale) {
    static const ImWchar latin_greek_and_cyrillic[] = {0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x2027, 0xfffd, 0xfffd, 0};
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    config.SizePixels = std::round(14 * scale);
    config.RasterizerMultiply = 1.2f;
    fonts->Clear();
    if (std::ifstream(TUSSOCK_VIEWER_FONT))
        fonts->AddFontFromFileTTF(TUSSOCK_VIEWER_FONT, config.SizePixels, &config, latin_greek_and_cyrillic);
    else
        fonts->AddFontDefault(&config);
    ui->image = fonts->AddCustomRectRegular(UI_IMAGE_SIDE, UI_IMAGE_SIDE);
    ui->scale = scale;
    put_image(ui);
    set_style(scale);
}

/* A control's label stands to its left. */
void begin_control(const char *label) {
    ImGui::PushID(label);
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(color_of(UI_DIM), "%s", label);
    ImGui::SameLine(6.6f * em());
    ImGui::SetNextItemWidth(-FLT_MIN);
}

} // namespace

Ui *ui_create(void) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    const int keys[][2] = {{ImGuiKey_LeftArrow, GLFW_KEY_LEFT},      {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                           {ImGuiKey_Home, GLFW_KEY_HOME},           {ImGuiKey_End, GLFW_KEY_END},
                           {ImGuiKey_Delete, GLFW_KEY_DELETE},       {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                           {ImGuiKey_Enter, GLFW_KEY_ENTER},         {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                           {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER}};
    for (const int *key : keys)
        io.KeyMap[key[0]] = key[1];
    return new Ui;
}

void ui_destroy(Ui *ui) {
    if (ui)
        ImGui::DestroyContext();
    delete ui;
}

void ui_add_character(unsigned character) {
    ImGui::GetIO().AddInputCharacter(character);
}

void ui_set_image(Ui *ui, const uint8_t *pixels) {
    std::memcpy(ui->image_pixels, pixels, sizeof ui->image_pixels);
    put_image(ui);
}

void ui_begin_frame(Ui *ui, const UiInput *input) {
    if (input->scale != ui->scale)
        set_scale(ui, input->scale);
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {float(input->width), float(input->height)};
    io.DeltaTime = std::max(input->seconds, 1e-4f);
    io.MousePos = {input->mouse[0], input->mouse[1]};
    io.MouseWheel = input->wheel;
    std::copy_n(input->buttons, UI_BUTTONS, io.MouseDown);
    std::copy_n(input->keys, UI_KEYS, io.KeysDown);
    io.KeyCtrl = input->keys[GLFW_KEY_LEFT_CONTROL] || input->keys[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = input->keys[GLFW_KEY_LEFT_SHIFT] || input->keys[GLFW_KEY_RIGHT_SHIFT];
    ImGui::NewFrame();
}

UiPicture ui_end_frame(Ui *ui) {
    ImGui::Render();
    const ImDrawData *data = ImGui::GetDrawData();
    ui->vertices.resize(0);
    ui->draws.resize(0);
    for (int i = 0; i < data->CmdListsCount; i++)
        for (const ImDrawCmd &command : data->CmdLists[i]->CmdBuffer) {
            const ImDrawList *list = data->CmdLists[i];
            float left = std::max(command.ClipRect.x, 0.0f);
            float top = std::max(command.ClipRect.y, 0.0f);
            float width = std::min(command.ClipRect.z, data->DisplaySize.x) - left;
            float height = std::min(command.ClipRect.w, data->DisplaySize.y) - top;
            if (width < 1 || height < 1)
                continue;
            ui->draws.push_back({uint32_t(ui->vertices.Size), command.ElemCount, uint32_t(left), uint32_t(top),
                                 uint32_t(width), uint32_t(height)});
            for (unsigned index = command.IdxOffset; index < command.IdxOffset + command.ElemCount; index++) {
                const ImDrawVert &vertex = list->VtxBuffer.Data[list->IdxBuffer.Data[index]];
                ui->vertices.push_back({vertex.pos.x, vertex.pos.y, vertex.uv.x, vertex.uv.y, vertex.col});
            }
        }
    const ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    return {ui->vertices.Data,
            ui->draws.Data,
            size_t(ui->vertices.Size),
            size_t(ui->draws.Size),
            reinterpret_cast<const uint8_t *>(fonts->TexPixelsRGBA32),
            uint32_t(fonts->TexWidth),
            uint32_t(fonts->TexHeight),
            ui->atlas_version};
}

bool ui_wants_mouse(void) {
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_wants_keys(void) {
    return ImGui::GetIO().WantTextInput;
}

void ui_begin_panel(UiPanel panel) {
    float margin = std::round(0.6f * em());
    ImVec2 room = {ImGui::GetIO().DisplaySize.x - 2 * margin, ImGui::GetIO().DisplaySize.y - 2 * margin};
    ImGui::SetNextWindowPos({margin + panel.anchor[0] * room.x, margin + panel.anchor[1] * room.y}, ImGuiCond_Always,
                            {panel.anchor[0], panel.anchor[1]});
    ImGui::SetNextWindowSizeConstraints({panel.ems * em(), 0}, {panel.ems > 0 ? panel.ems * em() : room.x, room.y});
    if (panel.is_on_top) {
        ImGui::SetNextWindowFocus();
        ImGui::SetNextWindowBgAlpha(0.97f);
    }
    ImGui::Begin(panel.name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing |
                     (panel.ems > 0 ? 0 : ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar));
    ImGui::PushTextWrapPos(panel.ems > 0 ? 0 : std::max(room.x - 2 * margin, em()));
}

void ui_end_panel(void) {
    ImGui::PopTextWrapPos();
    ImGui::End();
}

bool ui_section(const char *label, bool starts_open) {
    return ImGui::CollapsingHeader(label, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

bool ui_begin_fold(const char *label, bool starts_open) {
    return ImGui::TreeNodeEx(label,
                             ImGuiTreeNodeFlags_SpanAvailWidth | (starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0));
}

void ui_end_fold(void) {
    ImGui::TreePop();
}

bool ui_button(const char *label) {
    return ImGui::Button(label);
}

bool ui_checkbox(const char *label, bool *value) {
    return ImGui::Checkbox(label, value);
}

bool ui_choice(const char *label, unsigned *value, const char *const *names, unsigned count) {
    begin_control(label);
    int chosen = int(*value);
    bool has_changed = ImGui::Combo("##choice", &chosen, names, int(count), 20);
    *value = unsigned(chosen);
    ImGui::PopID();
    return has_changed;
}

bool ui_slider(const char *label, float *value, UiRange range) {
    begin_control(label);
    bool has_changed =
        ImGui::SliderFloat("##slider", value, range.least, range.most, range.format,
                           ImGuiSliderFlags_AlwaysClamp | (range.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    ImGui::PopID();
    return has_changed;
}

void ui_text(UiTone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool heads_row =
        ImGui::TableGetColumnCount() > 0 && (ImGui::TableGetColumnFlags() & ImGuiTableColumnFlags_WidthFixed);
    if (heads_row)
        ImGui::PushTextWrapPos(-1);
    ImGui::TextColoredV(color_of(tone), format, arguments);
    if (heads_row)
        ImGui::PopTextWrapPos();
    va_end(arguments);
}

void ui_hint(const char *text) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive())
        ImGui::SetTooltip("%s", text);
}

void ui_same_line(void) {
    ImGui::SameLine();
}

void ui_gap(void) {
    ImGui::Spacing();
}

void ui_swatch(const uint8_t color[3]) {
    ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + 0.15f * em()}, {at.x + 0.75f * em(), at.y + 0.9f * em()},
                                              opaque(color), 0.15f * em());
    ImGui::Dummy({0.6f * em(), em()});
    ImGui::SameLine();
}

void ui_disable(bool is_disabled) {
    ImGui::BeginDisabled(is_disabled);
}

void ui_enable(void) {
    ImGui::EndDisabled();
}

void ui_progress(float share) {
    ImGui::ProgressBar(share, {-FLT_MIN, 0.5f * em()}, "");
}

void ui_image(const Ui *ui) {
    const ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    ImVec2 least;
    ImVec2 most;
    fonts->CalcCustomRectUV(&fonts->CustomRects[ui->image], &least, &most);
    float side = float(UI_IMAGE_SIDE) * std::max(std::floor(ui->scale + 0.25f), 1.0f);
    ImGui::Image(nullptr, {side, side}, least, most);
}

bool ui_begin_table(const char *name, int columns, int period) {
    if (!ImGui::BeginTable(name, columns))
        return false;
    for (int i = 0; i < columns; i++)
        ImGui::TableSetupColumn("", i % period == 0 ? ImGuiTableColumnFlags_WidthFixed
                                                    : ImGuiTableColumnFlags_WidthStretch);
    return true;
}

void ui_cell(void) {
    ImGui::TableNextColumn();
}

void ui_right_text(UiTone tone, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    (void)std::vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(text).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(std::floor(spare), 0.0f));
    ImGui::PushTextWrapPos(-1);
    ImGui::TextColored(color_of(tone), "%s", text);
    ImGui::PopTextWrapPos();
}

void ui_end_table(void) {
    ImGui::EndTable();
}

void ui_stacked_graph(const float *values, size_t count, size_t layers, const uint8_t (*colors)[3], float top) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    ImVec2 at = ImGui::GetCursorScreenPos();
    ImVec2 size = {ImGui::GetContentRegionAvail().x, 4 * em()};
    list->AddRectFilled(at, {at.x + size.x, at.y + size.y}, IM_COL32(255, 255, 255, 14));
    for (size_t column = 0; column < count; column++) {
        float left = at.x + size.x * float(column) / float(count);
        float right = at.x + size.x * float(column + 1) / float(count);
        float bottom = at.y + size.y;
        for (size_t layer = 0; layer < layers; layer++) {
            float next = std::max(bottom - size.y * values[column * layers + layer] / top, at.y);
            if (next < bottom)
                list->AddRectFilled({left, next}, {right, bottom}, opaque(colors[layer]));
            bottom = next;
        }
    }
    char label[32];
    (void)std::snprintf(label, sizeof label, "%g ms", double(top));
    list->AddText({at.x + 0.3f * em(), at.y}, ImGui::GetColorU32(color_of(UI_PLAIN)), label);
    ImGui::Dummy(size);
}

void ui_line(const float from[2], const float to[2], const uint8_t color[3]) {
    ImGui::GetBackgroundDrawList()->AddLine({from[0], from[1]}, {to[0], to[1]}, opaque(color), em() / 9);
}
