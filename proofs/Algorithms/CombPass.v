(** A pass of the comb adds, to the point of each lane, the digits at that lane's offset. The digits
    at the four offsets make up twice the scalar, less 2^256 - 1. *)
From Rung.Algorithms Require Export CombLegs.

(** * Digits *)

Definition digit_value (block : Z) (o : N) : Z :=
  let tooth i := 2 * bits (o + 4 * i) 1 block - 1 in tooth 0%N + 16 * tooth 1%N + 256 * tooth 2%N + 4096 * tooth 3%N.

(** The digits at offset [o] of the first [n] blocks. *)
Fixpoint column (k : Z) (o : N) (n : nat) : Z :=
  match n with O => 0 | S r => column k o r + row_weight r * digit_value (bits (16 * N.of_nat r) 16 k) o end.

Lemma digits_of_block b :
  8 * digit_value b 3 + 4 * digit_value b 2 + 2 * digit_value b 1 + digit_value b 0 = 2 * bits 0 16 b - 65535.
Proof.
  change 16%N with (N.iter 15 (N.add 1) 1%N). cbv [N.iter Pos.iter digit_value]. rewrite !bits_split.
  cbn [N.add N.mul Pos.add Pos.mul Pos.succ]. change (pow2 1) with 2. ring.
Qed.

Lemma columns_of_scalar k n : 8 * column k 3 n + 4 * column k 2 n + 2 * column k 1 n + column k 0 n =
  2 * bits 0 (16 * N.of_nat n) k - (row_weight n - 1).
Proof.
  induction n as [| n IH]; [change (bits 0 _ k) with ((k / 1) mod 1); now rewrite Z.mod_1_r |].
  rewrite row_weight_succ, Nnat.Nat2N.inj_succ, N.mul_succ_r, bits_split, N.add_0_l. fold (row_weight n). cbn [column].
  pose proof (digits_of_block (bits (16 * N.of_nat n) 16 k)) as Hblock.
  rewrite (bits_small 16) in Hblock by apply bits_range.
  apply (f_equal (Z.mul (row_weight n))) in Hblock. lia.
Qed.

(** * One lane's forks *)

Definition fork_gives (f : fork) (v : valuation) (R : valuation -> Prop) : Prop :=
  exists case, In case (cases f) /\ applies v case /\ forall v', Forall (promise_holds v v') (snd case) -> R v'.

Lemma become_holds v v' xs : forall zs,
  Forall (promise_holds v v') (become xs zs) -> length xs = length zs -> map v' xs = zs.
Proof.
  induction xs as [| x xs IH]; intros [| z zs]; try easy. intros [Hx%Is_holds Hrest]%Forall_cons_iff [= Hlength].
  cbn [map]. now rewrite Hx, (IH zs).
Qed.

Lemma digit_gives o lane v : fork_gives (digit_fork o lane) v (fun v' =>
  0 <= v' (index_of lane) < 8 /\ 0 <= v' (sign_of lane) < 2 /\
  (2 * v' (sign_of lane) - 1) * entry_value (v' (index_of lane)) = digit_value (v (block_of lane)) o).
Proof.
  pose (tooth i := bits (o + 4 * i) 1 (v (block_of lane))).
  assert (Hbit : forall i, In (tooth i) [0; 1]).
  { intros i. assert (Hrange : 0 <= tooth i < 2) by apply (bits_range _ 1). cbn [In]. lia. }
  eexists. split; [apply (in_map _ _ (tooth 0, tooth 1, tooth 2, tooth 3)%N); repeat apply in_prod; apply Hbit |].
  split; [repeat constructor |]. intros v' Hbecome. apply become_holds in Hbecome; [| reflexivity].
  pose proof (f_equal (fun zs => nth 0 zs 0) Hbecome) as Hindex. apply (f_equal (fun zs => nth 1 zs 0)) in Hbecome.
  cbn [map nth] in Hindex, Hbecome. rewrite Hindex, Hbecome. unfold digit_value.
  fold (tooth 0%N) (tooth 1%N) (tooth 2%N) (tooth 3%N). clear Hindex Hbecome. clearbody tooth.
  destruct (Hbit 0%N) as [<- | [<- | []]], (Hbit 1%N) as [<- | [<- | []]], (Hbit 2%N) as [<- | [<- | []]],
    (Hbit 3%N) as [<- | [<- | []]]; easy.
Qed.

Lemma pick_gives r lane v : (r < 16)%nat -> 0 <= v (index_of lane) < 8 -> fork_gives (pick_fork r lane) v (fun v' =>
  is_entry (map v' (entry_of lane)) (multiple (8 * row_weight r * entry_value (v (index_of lane))))).
Proof.
  intros Hr Hindex. set (j := Z.to_nat (v (index_of lane))). replace (v (index_of lane)) with (Z.of_nat j) by lia.
  pose proof (comb_entry_right r j Hr ltac:(lia)) as Hentry.
  eexists. split; [apply (in_map _ _ j), in_seq; lia |]. split; [constructor; [apply given_holds; lia | constructor] |].
  intros v' Hbecome. rewrite (become_holds _ _ _ _ Hbecome); [exact Hentry |].
  apply is_entry_parts in Hentry as (m & s & k & -> & _). reflexivity.
Qed.

Lemma sign_gives lane v n : 0 <= v (sign_of lane) < 2 -> is_entry (map v (entry_of lane)) (multiple n) ->
  fork_gives (sign_fork lane) v (fun v' =>
    is_entry (map v' (entry_of lane)) (multiple ((2 * v (sign_of lane) - 1) * n))).
Proof.
  intros Hsign Hentry. assert (Hbool : exists positive, v (sign_of lane) = Z.b2z positive).
  { exists (v (sign_of lane) =? 1). destruct (Z.eqb_spec (v (sign_of lane)) 1); cbn [Z.b2z]; lia. }
  destruct Hbool as [positive Hpositive]. eexists. split; [apply (in_map _ _ positive); destruct positive; cbn; auto |].
  split; [constructor; [apply given_holds, Hpositive | constructor] |].
  intros v' Hsigned%Forall_inv%(signed_entry_law _ _ _ _ _ _ Hentry). rewrite multiple_negate in Hsigned.
  rewrite Hpositive.
  destruct positive; cbn [Z.b2z]; [replace (_ * n) with n by ring | replace (_ * n) with (- n) by ring]; exact Hsigned.
Qed.

(** * All lanes *)

Lemma leads_lanes lanes from to needs (F : nat -> fork) (R : nat -> valuation -> Prop) rest v (Q : valuation -> Prop) :
  Forall (premise_holds v) needs -> (forall lane, In lane lanes -> fork_gives (F lane) v (R lane)) ->
  (forall v', only (flat_map writes (map F lanes)) v v' ->
     (forall lane, In lane lanes -> R lane v') -> leads rest v' Q) ->
  leads (lane_by_lane from to needs (map F lanes) :: rest) v Q.
Proof.
  intros Hneeds Hforks Hrest. split; [split; [exact Hneeds |] |].
  - apply Forall_map, Forall_forall. intros lane (case & Hin & Happlies & _)%Hforks. apply Exists_exists. eauto.
  - intros v' [Hsame _ Hforked]. apply (Hrest v' Hsame). intros lane Hlane.
    destruct (Hforks lane Hlane) as (case & Hin & Happlies & HR). apply HR.
    exact (proj1 (Forall_forall _ _) Hforked _ (in_map F _ _ Hlane) case Hin Happlies).
Qed.

(** Replaces each value in the goal by an earlier one, across the legs that leave it alone. *)
Ltac look_back :=
  cbn [map point_of entry_of other_point];
  repeat match goal with
  | Honly : only _ _ ?later |- context [?later ?x] =>
      rewrite (Honly x) by
        first [reflexivity
              | match goal with lanes : list nat |- _ => clear; induction lanes; [reflexivity | assumption] end]
  end.

Definition hold (lanes : list nat) (n : nat -> Z) (v : valuation) : Prop :=
  forall lane, In lane lanes -> is_extended (map v (point_of lane)) (multiple (n lane)).

Definition has_offsets (lanes : list nat) (pass : nat) (v : valuation) : Prop :=
  forall lane, In lane lanes -> v (offset_of lane) = Z.of_N (offset_in pass lane).

Lemma round_adds lanes pass r n v : (r < 16)%nat -> v row = Z.of_nat r -> has_offsets lanes pass v -> hold lanes n v ->
  leads (map (pass_legs lanes) (round pass r)) v (fun v' =>
    v' scalar = v scalar /\ v' counter = v counter /\ ((S r < 16)%nat -> v' row = Z.of_nat (S r)) /\
    has_offsets lanes pass v' /\ hold lanes (fun lane =>
      n lane + 8 * row_weight r * digit_value (bits (16 * N.of_nat r) 16 (v scalar)) (offset_in pass lane)) v').
Proof.
  intros Hr Hrow Hoffsets Hpoints. cbn [round map pass_legs].
  assert (Hat_row : forall w : valuation, w row = v row -> Forall (premise_holds w) [given row (Z.of_nat r)]).
  { intros w Hw. constructor; [apply given_holds; congruence | constructor]. }
  apply leads_straight; [now apply Hat_row |]. intros v1 Honly1 Hblocks. rewrite Forall_map, Forall_forall in Hblocks.
  eapply leads_lanes; [| intros lane _; apply digit_gives | cbv beta; intros v2 Honly2 Hdigits].
  { apply Forall_map, Forall_forall. intros lane Hlane. apply given_holds. look_back. auto. }
  eapply leads_lanes; [apply Hat_row; now look_back | | ].
  { intros lane Hlane. apply (pick_gives r lane v2 Hr), Hdigits, Hlane. }
  cbv beta. intros v3 Honly3 Hpicked. eapply leads_lanes; [constructor | |].
  { intros lane Hlane. refine (sign_gives lane v3 _ _ (Hpicked lane Hlane)). look_back. apply Hdigits, Hlane. }
  cbv beta. intros v4 Honly4 Hsigned. apply leads_straight; [constructor |]. intros v5 Honly5 Hsums.
  rewrite Forall_map, Forall_forall in Hsums.
  assert (Hadded : hold lanes (fun lane =>
    n lane + 8 * row_weight r * digit_value (bits (16 * N.of_nat r) 16 (v scalar)) (offset_in pass lane)) v5).
  { intros lane Hlane. rewrite <- multiple_add.
    refine (entry_sum_law (map v4 (point_of lane)) (map v4 (entry_of lane)) _ _ _ _ _ (Hsums lane Hlane)).
    - look_back. apply Hpoints, Hlane.
    - refine (eq_ind _ (fun e => is_entry _ (multiple e)) (Hsigned lane Hlane) _ _).
      pose proof (proj1 (Is_holds _ _ _ _) (Hblocks lane Hlane)) as Hblock. cbn [term_value] in Hblock.
      destruct (Hdigits lane Hlane) as (_ & _ & Hdigit). rewrite <- Hblock, <- Hdigit. look_back. ring. }
  destruct (Nat.ltb_spec r 15); (apply leads_straight; [apply Hat_row; now look_back |]); intros v6 Honly6 Hnext.
  all: split; [now look_back |]; split; [now look_back |].
  all: split; [intros Hmore | split; intros lane Hlane; look_back; [apply Hoffsets, Hlane | apply Hadded, Hlane]].
  - exact (proj1 (Is_holds _ _ _ _) (Forall_inv Hnext)).
  - lia.
Qed.

Theorem pass_adds lanes pass n v : v row = 0 -> has_offsets lanes pass v -> hold lanes n v ->
  leads (map (pass_legs lanes) (rounds pass)) v (fun v' => v' scalar = v scalar /\ v' counter = v counter /\
    hold lanes (fun lane => n lane + 8 * column (v scalar) (offset_in pass lane) 16) v').
Proof.
  intros Hrow Hoffsets Hpoints. unfold rounds. rewrite map_flat_map.
  eapply leads_weaken; [| apply (leads_loop (fun r w =>
    w scalar = v scalar /\ w counter = v counter /\ ((r < 16)%nat -> w row = Z.of_nat r) /\ has_offsets lanes pass w /\
    hold lanes (fun lane => n lane + 8 * column (v scalar) (offset_in pass lane) r) w))].
  - cbv beta. tauto.
  - repeat (split; [now auto |]). intros lane Hlane. rewrite Z.add_0_r. apply Hpoints, Hlane.
  - intros r w Hr (Hscalar & Hcounter & Hat & Hstill & Hsums).
    eapply leads_weaken; [| exact (round_adds lanes pass r _ w Hr (Hat Hr) Hstill Hsums)].
    rewrite Hscalar, Hcounter. intros w' (Hscalar' & Hcounter' & Hat' & Hstill' & Hsums').
    repeat (split; [assumption |]). intros lane Hlane.
    refine (eq_ind _ (fun e => is_extended _ (multiple e)) (Hsums' lane Hlane) _ _). cbn [column]. ring.
Qed.
