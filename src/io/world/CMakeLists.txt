target_sources(tussock-io PRIVATE
    camera.c camera_list.c flights.c json_file.c light.c models.c placing.c rules.c sky.c terrain.c world.c)
