target_sources(tussock-io PRIVATE
    camera.c camera_list.c crowds.c csv.c flights.c json_file.c light.c march.c models.c placing.c probes.c rules.c sky.c
    survey.c terrain.c vegetation.c world.c)
