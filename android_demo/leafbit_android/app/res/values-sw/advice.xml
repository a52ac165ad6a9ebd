<?xml version="1.0" encoding="utf-8"?>
<!-- Machine-translated. No native speaker has checked it. -->
<!-- Model-written. No agronomist has reviewed it. -->
<resources>
  <string name="crop_apple">Tufaha</string>
  <string name="crop_blueberry">Bluberi</string>
  <string name="crop_cherry">Cheri</string>
  <string name="crop_corn">Mahindi</string>
  <string name="crop_grape">Zabibu</string>
  <string name="crop_orange">Chungwa</string>
  <string name="crop_peach">Pichi</string>
  <string name="crop_pepper">Pilipili hoho</string>
  <string name="crop_potato">Viazi mviringo</string>
  <string name="crop_raspberry">Rasiberi</string>
  <string name="crop_soybean">Soya</string>
  <string name="crop_squash">Boga</string>
  <string name="crop_strawberry">Stroberi</string>
  <string name="crop_tomato">Nyanya</string>
  <string name="do_healthy">Endelea kukagua kila wiki, hata chini ya majani. Mmea ukiendelea kudhoofika, muulize afisa ugani.</string>
  <string name="do_fungus">Ondoa majani magonjwa na yaliyoanguka. Ruhusu hewa ipite, na mwagilia udongo, si majani. Muulize afisa ugani ukienea.</string>
  <string name="do_maize">Muulize afisa ugani ukifika majani ya juu kabla punje hazijajaa. Msimu ujao, badilisha zao au panda aina inayostahimili.</string>
  <string name="do_blight">Unaweza kuharibu shamba kwa siku chache. Muulize afisa ugani leo. Ng\'oa mimea migonjwa, izike, na usilowanishe majani.</string>
  <string name="do_bacteria">Usifanye kazi mimea ikiwa imelowa. Safisha zana, ondoa majani magonjwa, na tumia mbegu safi. Muulize afisa ugani ukienea.</string>
  <string name="do_virus">Hakuna dawa inayotibu virusi. Afisa ugani athibitishe, kisha ondoa mimea migonjwa. Osha mikono na zana, na chagua aina inayostahimili wakati ujao.</string>
  <string name="do_mites">Suuza chini ya majani, na mwagilia mimea. Dawa za wadudu zinaweza kuongeza utitiri, kwa hiyo muulize afisa ugani kwanza.</string>
  <string name="do_wood">Weka alama kwenye mzabibu, na uupogoe mwisho wakati wa ukavu. Muulize afisa ugani kama uukate au uubadilishe.</string>
  <string name="do_greening">Maabara pekee inaweza kuthibitisha. Mwambie afisa ugani au huduma ya afya ya mimea, na usihamishe miche wala vipandikizi.</string>
  <string name="do_other">Muulize afisa ugani la kufanya.</string>

  <string-array name="about_healthy">
    <item>mzima</item>
    <item>Hakuna dalili za magonjwa ambayo programu inayajua.</item>
    <item>@string/do_healthy</item>
  </string-array>
  <string-array name="about_apple_scab">
    <item>kigaga</item>
    <item>Madoa laini ya kijani kibichi hadi meusi.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_black_rot">
    <item>uozo mweusi</item>
    <item>Madoa ya mviringo ya kahawia yenye ukingo mweusi.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cedar_apple_rust">
    <item>kutu ya mwerezi</item>
    <item>Madoa ya njano hadi rangi ya chungwa.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_powdery_mildew">
    <item>ubwiri unga</item>
    <item>Mabaka meupe kama unga.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cercospora_leaf_spot_gray_leaf_spot">
    <item>madoa ya kijivu</item>
    <item>Madoa membamba ya mstatili kati ya mishipa.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_common_rust">
    <item>kutu</item>
    <item>Vipele vya rangi ya kutu pande zote mbili.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_northern_leaf_blight">
    <item>baka jani</item>
    <item>Mabaka marefu ya kijivu yenye umbo la sigara.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_esca_black_measles">
    <item>esca</item>
    <item>Milia ya njano au nyekundu kati ya mishipa, inayokauka.</item>
    <item>@string/do_wood</item>
  </string-array>
  <string-array name="about_leaf_blight_isariopsis_leaf_spot">
    <item>baka jani</item>
    <item>Madoa ya kahawia iliyokolea yanayoungana.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_haunglongbing_citrus_greening">
    <item>ukijani wa michungwa</item>
    <item>Mabaka ya njano yasiyofanana pande mbili za jani.</item>
    <item>@string/do_greening</item>
  </string-array>
  <string-array name="about_bacterial_spot">
    <item>madoa ya bakteria</item>
    <item>Madoa mengi madogo meusi kama yaliyolowa.</item>
    <item>@string/do_bacteria</item>
  </string-array>
  <string-array name="about_early_blight">
    <item>bakajani tangulia</item>
    <item>Madoa ya kahawia yenye miduara, kwanza kwenye majani ya zamani.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_late_blight">
    <item>bakajani chelewa</item>
    <item>Mabaka makubwa meusi kama yaliyolowa, na ukungu mweupe chini wakati wa unyevu.</item>
    <item>@string/do_blight</item>
  </string-array>
  <string-array name="about_leaf_scorch">
    <item>mbabuko wa majani</item>
    <item>Madoa mengi madogo ya zambarau, kisha kingo hukauka.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_leaf_mold">
    <item>ukungu wa majani</item>
    <item>Mabaka ya njano juu, na ukungu wa kijani chini.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_septoria_leaf_spot">
    <item>madoa ya Septoria</item>
    <item>Madoa mengi madogo ya mviringo yenye kijivu katikati.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_spider_mites_two_spotted_spider_mite">
    <item>utitiri</item>
    <item>Vitone vidogo vyeupe, na utando mwembamba chini.</item>
    <item>@string/do_mites</item>
  </string-array>
  <string-array name="about_target_spot">
    <item>madoa ya shabaha</item>
    <item>Madoa ya kahawia yenye weupe katikati na miduara hafifu.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_tomato_yellow_leaf_curl_virus">
    <item>virusi vya kujikunja majani</item>
    <item>Majani madogo yanayojikunja juu, yenye kingo za njano. Huenezwa na inzi weupe.</item>
    <item>@string/do_virus</item>
  </string-array>
  <string-array name="about_tomato_mosaic_virus">
    <item>virusi vya batobato</item>
    <item>Mabaka ya kijani hafifu na kilichokolea, na majani membamba au yaliyokunjamana.</item>
    <item>@string/do_virus</item>
  </string-array>
</resources>
