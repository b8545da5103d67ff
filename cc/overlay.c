// Writes the file for -ivfsoverlay.
#include "cc/overlay.h"

#include "cc/scratch.h"
#include "cc/step.h"

Json overlay_start(void) {
  Json overlay = {0};
  json_begin_object(&overlay, NULL);
  json_integer(&overlay, "version", 0);
  json_begin_array(&overlay, "roots");
  return overlay;
}

void overlay_add(Json *overlay, const char *type, const char *path, const char *target) {
  json_begin_object(overlay, NULL);
  json_string(overlay, "type", type);
  json_string(overlay, "name", path);
  json_string(overlay, "external-contents", target);
  json_end_object(overlay);
}

bool overlay_finish(Json *overlay, Words *flags) {
  json_end_array(overlay);
  json_end_object(overlay);
  const char *file = scratch_file("overlay.json"), *text = string_take(&overlay->text);
  words_add(flags, "-ivfsoverlay", file);
  return write_step_file(file, text, strlen(text));
}
