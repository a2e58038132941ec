target_sources(tussock-io PRIVATE camera.c camera_list.c json_file.c rules.c)
