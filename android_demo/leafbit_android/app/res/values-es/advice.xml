<?xml version="1.0" encoding="utf-8"?>
<!-- Machine-translated. No native speaker has checked it. -->
<!-- Model-written. No agronomist has reviewed it. -->
<resources>
  <string name="crop_apple">Manzano</string>
  <string name="crop_blueberry">Arándano</string>
  <string name="crop_cherry">Cerezo</string>
  <string name="crop_corn">Maíz</string>
  <string name="crop_grape">Vid</string>
  <string name="crop_orange">Naranjo</string>
  <string name="crop_peach">Durazno</string>
  <string name="crop_pepper">Pimiento</string>
  <string name="crop_potato">Papa</string>
  <string name="crop_raspberry">Frambuesa</string>
  <string name="crop_soybean">Soja</string>
  <string name="crop_squash">Calabaza</string>
  <string name="crop_strawberry">Fresa</string>
  <string name="crop_tomato">Tomate</string>
  <string name="do_healthy">Siga revisando cada semana, también bajo las hojas. Si la planta sigue mal, consulte a un asesor.</string>
  <string name="do_fungus">Retire las hojas enfermas y caídas. Airee las plantas y riegue el suelo, no las hojas. Consulte a un asesor si se extiende.</string>
  <string name="do_maize">Consulte a un asesor si llega a las hojas altas antes del llenado del grano. La próxima temporada, rote el cultivo o siembre una variedad resistente.</string>
  <string name="do_blight">Puede destruir un campo en días. Consulte hoy a un asesor. Arranque y entierre las plantas enfermas, y mantenga secas las hojas.</string>
  <string name="do_bacteria">No trabaje entre plantas mojadas. Limpie las herramientas, retire las hojas enfermas y use semilla sana. Consulte a un asesor si se extiende.</string>
  <string name="do_virus">Ningún producto cura un virus. Pida a un asesor que lo confirme y retire las plantas enfermas. Lave manos y herramientas, y elija después una variedad resistente.</string>
  <string name="do_mites">Enjuague el envés de las hojas y mantenga regadas las plantas. Los insecticidas pueden empeorar los ácaros; consulte antes a un asesor.</string>
  <string name="do_wood">Marque la cepa y pódela al final, con tiempo seco. Pregunte a un asesor si conviene rebajarla o reponerla.</string>
  <string name="do_greening">Solo un laboratorio puede confirmarlo. Avise a un asesor o al servicio fitosanitario y no traslade plantas ni esquejes.</string>
  <string name="do_other">Pregunte a un asesor qué hacer.</string>

  <string-array name="about_healthy">
    <item>sano</item>
    <item>Sin signos de las enfermedades que conoce la aplicación.</item>
    <item>@string/do_healthy</item>
  </string-array>
  <string-array name="about_apple_scab">
    <item>sarna</item>
    <item>Manchas aterciopeladas de color oliva a negro.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_black_rot">
    <item>podredumbre negra</item>
    <item>Manchas redondas pardas con borde oscuro.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cedar_apple_rust">
    <item>roya del cedro</item>
    <item>Manchas de amarillo vivo a naranja.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_powdery_mildew">
    <item>oídio</item>
    <item>Manchas blancas como harina.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cercospora_leaf_spot_gray_leaf_spot">
    <item>mancha gris</item>
    <item>Rectángulos estrechos grises o pardos entre las nervaduras.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_common_rust">
    <item>roya común</item>
    <item>Pústulas polvorientas de color óxido en ambas caras.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_northern_leaf_blight">
    <item>tizón norteño</item>
    <item>Manchas largas verde grisáceo con forma de puro.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_esca_black_measles">
    <item>yesca</item>
    <item>Franjas amarillas o rojas entre las nervaduras, que se secan.</item>
    <item>@string/do_wood</item>
  </string-array>
  <string-array name="about_leaf_blight_isariopsis_leaf_spot">
    <item>tizón de la hoja</item>
    <item>Manchas irregulares pardo oscuro que se unen.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_haunglongbing_citrus_greening">
    <item>huanglongbing</item>
    <item>Moteado amarillo distinto en cada mitad de la hoja.</item>
    <item>@string/do_greening</item>
  </string-array>
  <string-array name="about_bacterial_spot">
    <item>mancha bacteriana</item>
    <item>Muchas manchas pequeñas, oscuras y de aspecto húmedo.</item>
    <item>@string/do_bacteria</item>
  </string-array>
  <string-array name="about_early_blight">
    <item>tizón temprano</item>
    <item>Manchas pardas con anillos, primero en las hojas viejas.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_late_blight">
    <item>tizón tardío</item>
    <item>Manchas grandes, oscuras y húmedas, con moho blanco debajo si hay humedad.</item>
    <item>@string/do_blight</item>
  </string-array>
  <string-array name="about_leaf_scorch">
    <item>quemadura de la hoja</item>
    <item>Muchas manchas moradas pequeñas y luego bordes secos.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_leaf_mold">
    <item>moho de la hoja</item>
    <item>Manchas amarillo pálido arriba y moho oliva debajo.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_septoria_leaf_spot">
    <item>septoriosis</item>
    <item>Muchas manchas pequeñas y redondas con centro gris.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_spider_mites_two_spotted_spider_mite">
    <item>araña roja</item>
    <item>Punteado fino y pálido, con telarañas debajo.</item>
    <item>@string/do_mites</item>
  </string-array>
  <string-array name="about_target_spot">
    <item>mancha anillada</item>
    <item>Manchas pardas con centro claro y anillos tenues.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_tomato_yellow_leaf_curl_virus">
    <item>virus del rizado amarillo</item>
    <item>Hojas pequeñas, curvadas hacia arriba y con borde amarillo. Lo transmite la mosca blanca.</item>
    <item>@string/do_virus</item>
  </string-array>
  <string-array name="about_tomato_mosaic_virus">
    <item>virus del mosaico</item>
    <item>Moteado verde claro y oscuro, y hojas estrechas o arrugadas.</item>
    <item>@string/do_virus</item>
  </string-array>
</resources>
