-- AlterTable
ALTER TABLE "drafts" ADD COLUMN     "authorId" INTEGER;
