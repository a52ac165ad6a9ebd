<?xml version="1.0" encoding="utf-8"?>
<!-- Machine-translated. No native speaker has checked it. -->
<!-- Model-written. No agronomist has reviewed it. -->
<resources>
  <string name="crop_apple">Pommier</string>
  <string name="crop_blueberry">Myrtille</string>
  <string name="crop_cherry">Cerisier</string>
  <string name="crop_corn">Maïs</string>
  <string name="crop_grape">Vigne</string>
  <string name="crop_orange">Oranger</string>
  <string name="crop_peach">Pêcher</string>
  <string name="crop_pepper">Poivron</string>
  <string name="crop_potato">Pomme de terre</string>
  <string name="crop_raspberry">Framboisier</string>
  <string name="crop_soybean">Soja</string>
  <string name="crop_squash">Courge</string>
  <string name="crop_strawberry">Fraisier</string>
  <string name="crop_tomato">Tomate</string>
  <string name="do_healthy">Continuez à vérifier chaque semaine, sous les feuilles aussi. Si la plante va mal, consultez un conseiller.</string>
  <string name="do_fungus">Ôtez les feuilles malades et tombées. Aérez les plantes et arrosez le sol, pas les feuilles. Consultez un conseiller si cela s\'étend.</string>
  <string name="do_maize">Consultez un conseiller si cela atteint les feuilles hautes avant le remplissage du grain. La saison suivante, changez de culture ou semez une variété résistante.</string>
  <string name="do_blight">Cela peut détruire un champ en quelques jours. Consultez un conseiller aujourd\'hui. Arrachez et enterrez les plants malades, et gardez les feuilles sèches.</string>
  <string name="do_bacteria">Ne travaillez pas parmi des plantes mouillées. Nettoyez les outils, ôtez les feuilles malades et utilisez des semences saines. Consultez un conseiller si cela s\'étend.</string>
  <string name="do_virus">Aucun traitement ne guérit un virus. Faites-le confirmer par un conseiller, puis ôtez les plants malades. Lavez mains et outils, et choisissez ensuite une variété résistante.</string>
  <string name="do_mites">Rincez le dessous des feuilles et arrosez bien les plantes. Les insecticides peuvent aggraver les acariens ; consultez d\'abord un conseiller.</string>
  <string name="do_wood">Marquez le cep et taillez-le en dernier, par temps sec. Demandez à un conseiller s\'il faut le recéper ou le remplacer.</string>
  <string name="do_greening">Seul un laboratoire peut le confirmer. Prévenez un conseiller ou le service phytosanitaire, et ne déplacez ni plants ni greffons.</string>
  <string name="do_other">Demandez à un conseiller quoi faire.</string>

  <string-array name="about_healthy">
    <item>sain</item>
    <item>Aucun signe des maladies que connaît l\'application.</item>
    <item>@string/do_healthy</item>
  </string-array>
  <string-array name="about_apple_scab">
    <item>tavelure</item>
    <item>Taches veloutées, olive à noires.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_black_rot">
    <item>pourriture noire</item>
    <item>Taches rondes brun clair à bord sombre.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cedar_apple_rust">
    <item>rouille du genévrier</item>
    <item>Taches jaune vif à orange.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_powdery_mildew">
    <item>oïdium</item>
    <item>Plaques blanches farineuses.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cercospora_leaf_spot_gray_leaf_spot">
    <item>cercosporiose</item>
    <item>Rectangles étroits gris ou beiges entre les nervures.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_common_rust">
    <item>rouille commune</item>
    <item>Pustules poudreuses couleur rouille sur les deux faces.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_northern_leaf_blight">
    <item>helminthosporiose</item>
    <item>Longues taches gris-vert en forme de cigare.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_esca_black_measles">
    <item>esca</item>
    <item>Bandes jaunes ou rouges entre les nervures, qui sèchent.</item>
    <item>@string/do_wood</item>
  </string-array>
  <string-array name="about_leaf_blight_isariopsis_leaf_spot">
    <item>brûlure des feuilles</item>
    <item>Taches irrégulières brun foncé qui se rejoignent.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_haunglongbing_citrus_greening">
    <item>huanglongbing</item>
    <item>Marbrures jaunes différentes sur les deux moitiés de la feuille.</item>
    <item>@string/do_greening</item>
  </string-array>
  <string-array name="about_bacterial_spot">
    <item>gale bactérienne</item>
    <item>Nombreuses petites taches sombres d\'aspect huileux.</item>
    <item>@string/do_bacteria</item>
  </string-array>
  <string-array name="about_early_blight">
    <item>alternariose</item>
    <item>Taches brunes à anneaux, d\'abord sur les vieilles feuilles.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_late_blight">
    <item>mildiou</item>
    <item>Grandes taches sombres et humides, avec un duvet blanc dessous par temps humide.</item>
    <item>@string/do_blight</item>
  </string-array>
  <string-array name="about_leaf_scorch">
    <item>taches pourpres</item>
    <item>Nombreuses petites taches pourpres, puis des bords secs.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_leaf_mold">
    <item>cladosporiose</item>
    <item>Taches jaune pâle dessus et moisissure olive dessous.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_septoria_leaf_spot">
    <item>septoriose</item>
    <item>Nombreuses petites taches rondes à centre gris.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_spider_mites_two_spotted_spider_mite">
    <item>acariens</item>
    <item>Fines ponctuations pâles, avec de fines toiles dessous.</item>
    <item>@string/do_mites</item>
  </string-array>
  <string-array name="about_target_spot">
    <item>corynesporiose</item>
    <item>Taches brunes à centre clair et anneaux discrets.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_tomato_yellow_leaf_curl_virus">
    <item>virus des feuilles jaunes en cuillère</item>
    <item>Petites feuilles enroulées vers le haut, à bords jaunes. Les aleurodes le transmettent.</item>
    <item>@string/do_virus</item>
  </string-array>
  <string-array name="about_tomato_mosaic_virus">
    <item>virus de la mosaïque</item>
    <item>Marbrures vert clair et vert foncé, feuilles étroites ou gaufrées.</item>
    <item>@string/do_virus</item>
  </string-array>
</resources>
